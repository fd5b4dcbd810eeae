import { computed, type ReadonlySignal } from "@preact/signals";

/** Like `computed`, for JSON that should count as changed only if its contents are. */
export function byValue<Value>(compute: () => Value): ReadonlySignal<Value> {
  const json = computed(() => JSON.stringify(compute()));
  return computed(() => JSON.parse(json.value) as Value);
}
