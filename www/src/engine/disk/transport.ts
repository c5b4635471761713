// Stands in for pkg/node/network/transport.ts.

export { overFetch as transport } from "@pkg/api/http.ts";
