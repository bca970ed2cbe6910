// The compiler must refuse each marked line, and no other.

import { ShortError, TeaClient, clear, set } from "./api/index.js";

export async function mistakes(tea: TeaClient, error: unknown) {
  await tea.edit({ size: "large", note: clear, packing: set({ $case: "tin", value: { grams: 50 } }) });
  // @ts-expect-error no such value of the enum
  await tea.edit({ size: "huge" });
  // @ts-expect-error the case needs its payload
  await tea.edit({ packing: set({ $case: "tin" }) });
  // @ts-expect-error a patch of another type
  await tea.edit({ note: set(1) });
  // @ts-expect-error a required argument is missing
  await tea.sell({});
  const { packing, note } = await tea.get();
  // @ts-expect-error only a tin has a value
  packing.value;
  // @ts-expect-error it may be absent
  note.length;
  if (error instanceof ShortError) {
    error.value.missing satisfies number;
    // @ts-expect-error no such field of the payload
    error.value.mising;
  }
}
