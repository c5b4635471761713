import type { Inputs, View } from "../state/inputs.ts";

export interface Example<V extends View> {
  name: string;
  input: Inputs[V];
}

/** A view opens on the first. */
export type Examples<V extends View> = [Example<V>, ...Example<V>[]];

export const toJson = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
