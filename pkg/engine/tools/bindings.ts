// The functions of the second module. This folder starts it, as ../loaders does the main one.

export * from "../generated/tools.js";
