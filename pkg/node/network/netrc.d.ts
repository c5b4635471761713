declare module "netrc" {
  const netrc: { parse(text: string): Record<string, { login?: string; password?: string }> };
  export default netrc;
}
