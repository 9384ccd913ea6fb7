import type { UnitRecord } from "./schema.generated";

export type * from "./schema.generated";
export type Span = [number, number];
export type Relation = NonNullable<UnitRecord["relation"]>;
export type Suggested = NonNullable<UnitRecord["suggested"]>;
