// Stands in for the package of this name (see tsconfig.json). Its own `Readable` and `Writable`
// turn tuples, such as spans, into arrays of any length, and the API has no field that needs them.
export * from "../../node_modules/openapi-typescript-helpers";
export type Readable<T> = T;
export type Writable<T> = T;
