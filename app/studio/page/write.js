// Write: a text beside its picture.

import { Desk } from "./desk.js";
import { onSingleClick } from "./dom.js";
import { WHOLE_FRAME } from "./projection.js";
import { offerVariations } from "./variations.js";
import { Workbench } from "./workbench.js";

const BLANK = 'composition "Untitled" {\n  canvas 600 x 600 mm\n}\n';

export class Write {
  constructor(section, studio) {
    const frame = section.querySelector(".frame");
    const placeholder = "Type a composition, or start from an example or a new canvas.";
    this.desk = new Desk(section, {
      file: studio.file,
      label: "Composition text",
      placeholder,
      text: studio.example("study"),
    });
    const cornersFor = (view) => {
      frame.hidden = false;
      frame.style.setProperty("--aspect", view.canvas[0] / view.canvas[1]);
      return WHOLE_FRAME;
    };
    this.bench = new Workbench(section, studio, this.desk, { cornersFor });
    section.querySelector(".orders input").checked = true;
    onSingleClick(section.querySelector(".new"), () => {
      this.desk.open({ text: BLANK });
      this.bench.tools.choose("vertical");
    });
    offerVariations(section.querySelector(".vary"), studio, () => this.bench.chosen());
  }

  enter() {
    this.bench.refresh();
  }
}
