import { facts } from "./facts";

/** Each scenario in samples/ makes one, with the files that it needs. */
export const { samples } = facts;
export const firstSample = samples.find(({ id }) => id === "sample:thermostat") as (typeof samples)[number];
