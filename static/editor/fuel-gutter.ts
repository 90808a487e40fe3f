import { type Extension, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { GutterMarker, gutter } from "@codemirror/view";
import type { LineFuel } from "../types/LineFuel.ts";

export const setFuel = StateEffect.define<LineFuel[]>();

class FuelMarker extends GutterMarker {
  private readonly fuel: LineFuel;

  constructor(fuel: LineFuel) {
    super();
    this.fuel = fuel;
  }

  override toDOM(): Node {
    const bar = document.createElement("span");
    bar.className = "line-fuel";
    bar.textContent = this.fuel.label;
    bar.title = `This line spends about ${this.fuel.label} fuel`;
    bar.style.setProperty("--share", String(this.fuel.share));
    return bar;
  }
}

function markersFor(doc: Text, fuel: LineFuel[]): RangeSet<GutterMarker> {
  const present = fuel.filter(({ line }) => line >= 1 && line <= doc.lines);
  return RangeSet.of(
    present.map((spent) => new FuelMarker(spent).range(doc.line(spent.line).from)),
    true,
  );
}

const markers = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update(current, { effects, changes, newDoc }): RangeSet<GutterMarker> {
    const effect = effects.find((candidate) => candidate.is(setFuel));
    return effect?.is(setFuel) ? markersFor(newDoc, effect.value) : current.map(changes);
  },
});

export const fuelGutter: Extension = [markers, gutter({ class: "cm-fuel", markers: (view) => view.state.field(markers) })];
