/** As in "512 bytes" and "1.5 MB". */
export function bytes(size: number): string {
  const power = Math.min(Math.floor(Math.log10(size) / 3), 4);
  return power < 1 ? `${size} bytes` : `${(size / 1000 ** power).toFixed(1)} ${" kMGT"[power]}B`;
}
