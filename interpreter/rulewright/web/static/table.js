// The table's page: what each of its buttons sends.
import { $, $$, fieldsOf, on } from "./common.js";
import "./card-offer.js";
import "./names.js";
import "./table-drawers.js";
import "./table-figures.js";
import "./table-keys.js";
import { act, answer, follow, sit } from "./table-link.js";

on("submit", "#question", (form, event) => {
  event.preventDefault();
  if (document.activeElement?.id === "filter") $(".option:not([hidden])")?.focus();
  else answer("answer", fieldsOf(form, event.submitter));
});
on("named", "#question input:not([data-list])", (input) => input.form.requestSubmit());
on("click", "[data-act=stand-in], [data-act=cancel]", (button) => answer(button.dataset.act));
on("click", "[data-act=undo], [data-act=redo]", (button) => act(button.dataset.act));
on("click", "[data-go-back]", (button) => act("go-back", { line: button.dataset.goBack }));
on("click", "[data-dice]", (button) => act("dice", { dice: button.dataset.dice }));
on("click", "[data-hand-out]", (button) => act("hand-out", { name: button.dataset.handOut }));
on("click", "[data-touch]", ({ dataset: { touch, by, owner, name } }) => act("touch", { touch, by, owner, name }));
on("click", "[data-tick-all]", () => {
  const boxes = $$(".option:not([hidden]) input");
  const checked = !boxes.every((box) => box.checked);
  for (const box of boxes) box.checked = checked;
});
on("change", "#seat", (select) => sit(select.value));
on("click", "[data-seat]", (button) => sit(button.dataset.seat));

follow();
