// The page's whole state is its address, such as #operators&rank=3&operators.open=MatMul.
// A key with a dot belongs to the section before the dot. The others govern all sections.

let state = parse(location.hash);
let onChange = () => {};

function parse(hash) {
  const [section, ...rest] = hash.slice(1).split("&");
  const hasSection = !section.includes("=");
  const keys = new URLSearchParams((hasSection ? rest : [section, ...rest]).join("&"));
  return { ...Object.fromEntries(keys), ...(hasSection && section ? { section } : {}) };
}

export const get = (key) => state[key] || null;

// The address with these changes. A key that is null or empty goes.
export function href(changes) {
  const { section, ...keys } = { ...state, ...changes };
  const kept = Object.entries(keys).filter(([, value]) => value != null && value !== "");
  return `#${[section ?? "", new URLSearchParams(kept).toString()].filter(Boolean).join("&")}`;
}

// For a change that its own part of the page has already drawn. One that is `isSlight` makes no entry in the history.
export function remember(changes, isSlight = false) {
  const address = href(changes);
  state = parse(address);
  history[isSlight ? "replaceState" : "pushState"](null, "", address);
}

export function go(changes) {
  const before = state;
  remember(changes);
  onChange(changedKeys(before), "section" in changes);
}

// A link that Python wrote holds only its changes.
export const follow = (hash) => go(parse(hash));

export function watch(listener) {
  onChange = listener;
  addEventListener("popstate", () => {
    const before = state;
    state = parse(location.hash);
    onChange(changedKeys(before), before.section !== state.section);
  });
}

const changedKeys = (before) => Object.keys({ ...before, ...state }).filter((key) => before[key] !== state[key]);
