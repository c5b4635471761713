import { SiftClient } from "../../api/index.js";
import { transport } from "../network/transport.js";

/** With the credentials that the user has set in the environment. */
export function remoteBroker(baseUrl: string): SiftClient {
  const setting = (name: string) => process.env[`CAPSIFT_${name}`]?.trim() || undefined;
  const credentials = {
    token: setting("TOKEN"),
    clientId: setting("CLIENT_ID"),
    clientSecret: setting("CLIENT_SECRET"),
  };
  return new SiftClient({ baseUrl, ...credentials }, transport);
}
