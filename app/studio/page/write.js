// Write: a text beside its picture.

import { Desk } from "./desk.js";
import { WHOLE_FRAME } from "./projection.js";
import { offerVariations } from "./variations.js";
import { Workbench } from "./workbench.js";

export class Write {
  constructor(section, studio) {
    const frame = section.querySelector(".frame");
    const placeholder = "Type a composition, or start from an example.";
    this.desk = new Desk(section, {
      file: studio.file,
      label: "Composition text",
      placeholder,
      text: studio.example("study"),
    });
    this.bench = new Workbench(section, studio, this.desk, (view) => {
      frame.hidden = false;
      frame.style.setProperty("--aspect", view.canvas[0] / view.canvas[1]);
      this.bench.overlay.show(view, WHOLE_FRAME, []);
    });
    section.querySelector(".orders input").checked = true;
    offerVariations(section.querySelector(".vary"), studio, () => this.bench.chosen());
  }

  enter() {
    this.bench.refresh();
  }
}
