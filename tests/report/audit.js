// Gives a list of what a reader would find wrong: text that overlaps, is cut off or is too faint, or a page that
// scrolls sideways.
(() => {
  const faults = [];
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) faults.push(`the page is ${root.scrollWidth} px wide`);

  const texts = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const [node, element] = [walker.currentNode, walker.currentNode.parentElement];
    if (!node.data.trim() || element.closest("script, select, #js-plotly-tester, .hoverlayer")) continue;
    const range = document.createRange();
    range.selectNodeContents(node);
    const boxes = element.closest("svg") ? [element.getBoundingClientRect()] : [...range.getClientRects()];
    for (const box of boxes) if (box.width > 1) texts.push({ node, element, box, words: node.data.slice(0, 40) });
  }

  for (const { element, box, words } of texts) {
    const holder = element.closest(".chart, td, th, section, header, footer").getBoundingClientRect();
    const isOutside = box.left < holder.left - 1 || box.right > Math.min(holder.right, root.clientWidth) + 1;
    const section = element.closest("section")?.getBoundingClientRect() ?? holder;
    const isCut = element.closest(".chart") && (box.top < holder.top - 2 || box.bottom > holder.bottom + 2);
    if (isOutside || isCut || box.right > section.right + 1) faults.push(`cut off: ${words}`);
  }

  // A line's box is taller than its letters.
  const [top, bottom] = [(box) => box.top + 0.2 * box.height, (box) => box.bottom - 0.2 * box.height];
  const inFlow = texts.filter(({ element }) => scrollY === 0 || !element.closest("header"));
  inFlow.sort((a, b) => top(a.box) - top(b.box));
  for (const [at, one] of inFlow.entries()) {
    for (let next = at + 1; next < inFlow.length && top(inFlow[next].box) < bottom(one.box); next++) {
      const other = inFlow[next];
      const shared = Math.min(one.box.right, other.box.right) - Math.max(one.box.left, other.box.left);
      if (shared > 1 && one.node !== other.node) faults.push(`overlap: ${one.words} | ${other.words}`);
    }
  }

  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const linear = (value) => (value <= 10.31 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  const luminance = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
  const background = (element) => {
    const own = element ? channels(getComputedStyle(element).backgroundColor) : [255, 255, 255];
    return own[3] === 0 ? background(element.parentElement) : own;
  };
  // The names on the timeline's slices stand on these colours.
  const sliceColours = [..."012345"].map((n) => `kernel${n}`).concat("layer0", "layer1", "call");
  const hex = (name) =>
    getComputedStyle(root)
      .getPropertyValue(`--${name}`)
      .match(/\w\w/g)
      .map((two) => Number.parseInt(two, 16));
  for (const element of new Set(texts.map((text) => text.element))) {
    const style = getComputedStyle(element);
    const ink = luminance(channels(element.closest("svg") ? style.fill : style.color));
    for (const behind of element.closest(".textpoint") ? sliceColours.map(hex) : [background(element)]) {
      const [dark, light] = [ink, luminance(behind)].sort((a, b) => a - b);
      const contrast = (light + 0.05) / (dark + 0.05);
      if (contrast < 4.5) faults.push(`contrast ${contrast.toFixed(1)}: ${element.textContent.slice(0, 40)}`);
    }
  }
  return [...new Set(faults)];
})();
