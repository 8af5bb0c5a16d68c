// What a user does on the page after a drop. `prepare` sets the scene. `aim` gets the hand into place,
// and returns the last move, from which the time counts. `undo` makes the act possible again.

const button = (name) => (page) => page.getByRole("button", { name }).first();
const section = (title) => (page) => page.locator("summary", { hasText: title });

function clicking(find) {
  async function aim(page) {
    await find(page).hover();
    await page.mouse.down();
    return () => page.mouse.up();
  }
  return { aim };
}

const opening = (find) => ({ ...clicking(find), undo: (page) => find(page).click() });

export const openTable = opening(button("Measurements"));
export const openMetrics = opening(section("Quality and time"));

export const download = (label) => ({
  prepare: (page) => page.getByLabel("What to download").selectOption(label),
  ...clicking(button("Download")),
});

export const runBatch = {
  prepare: (page) => page.getByRole("radio", { name: "Segment each" }).check(),
  ...clicking(button(/^Segment \d/)),
};

export const stroke = {
  prepare: (page) => button(/^Object$/)(page).click(),
  async aim(page) {
    const { x, y, width, height } = await page.getByRole("application").boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + 8, y + height / 2);
    return () => page.mouse.up();
  },
  undo: (page) => button("Undo")(page).click(),
};

export const slide = {
  async aim(page) {
    await page.getByRole("slider", { name: "Outline level" }).focus();
    return () => page.keyboard.press("ArrowRight");
  },
};
