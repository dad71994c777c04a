// @ts-check
// Uses the report as a reader would, and leaves what it saw in the page as JSON.
{
  /** @type {(selector: string) => HTMLElement[]} */
  const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
  /** @type {(selector: string) => (string | null)[]} */
  const texts = (selector) => all(selector).map((node) => node.textContent);
  /** @type {(selector: string, text: string) => void} */
  const click = (selector, text) => all(selector).find((node) => node.textContent === text)?.click();

  /** @type {Record<string, unknown>} */
  const seen = {
    title: document.title,
    images: document.images.length,
    line: texts("#source tr:nth-child(7) td"),
    onStack: texts("#source .stack").join(""),
    collections: all("#chart circle").length,
    firstSite: texts("#sites td")[3],
    path: texts("#detail .step"),
  };
  all("#detail li").at(-1)?.click();
  seen.fileOfLastStep = texts("#file :checked")[0];
  click("#sites th button", "bytes");
  seen.firstByBytes = texts("#sites td")[3];
  all("#sites tbody tr")[0].click();
  all("#source .stack")[0].click();
  seen.clicked = texts("#detail h2")[0];
  click("#modes button", "--escape=off");
  seen.withAnalysisOff = texts("#detail h2")[0];

  const result = Object.assign(document.createElement("script"), { id: "seen", type: "application/json" });
  result.textContent = JSON.stringify(seen).replaceAll("<", "\\u003c");
  document.body.append(result);
}
