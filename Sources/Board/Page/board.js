// Follows api/board by long polling. All text from the board goes in through textContent.

const token = new URLSearchParams(location.search).get("token");
const byName = new Intl.Collator(undefined, { numeric: true }).compare;
const sections = new Map();
const people = new Map();
let board = null;
let lastAnswer = null;

const clone = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
const counted = (count, one, many) => `${count} ${count === 1 ? one : many}`;

// In the office's own time, wherever the reader is.
const officeTime = (options) => {
  const format = new Intl.DateTimeFormat(undefined, { ...options, timeZone: "UTC" });
  return (seconds, office) => format.format(new Date((seconds + office.utc_offset_s) * 1000));
};
const hour = officeTime({ hour: "numeric", minute: "2-digit" });
const day = officeTime({ weekday: "short", day: "numeric", month: "short" });

function itemFor(person, office) {
  const item = clone("person");
  const words = person.name.match(/[\p{L}\p{N}]+/gu) ?? [];
  const badge = item.querySelector(".initials");
  badge.textContent = words.slice(0, 2).map((word) => [...word][0].toUpperCase()).join("");
  badge.style.setProperty("--hue", [...person.name].reduce((hue, each) => (hue * 47 + each.codePointAt(0)) % 360, 0));
  item.querySelector(".name").textContent = person.name;
  const first = hour(person.first_seen, office);
  item.querySelector(".when").textContent = person.here ? `since ${first}` : `${first} – ${hour(person.last_seen, office)}`;
  return item;
}

// Moves only what is out of place, since a large office has thousands of rows.
function arrange(list, items) {
  const wanted = new Set(items);
  for (const child of [...list.children]) if (!wanted.has(child)) child.remove();
  let next = list.firstElementChild;
  for (const item of items) {
    if (item === next) next = next.nextElementSibling;
    else list.insertBefore(item, next);
  }
}

function drawOffice(office) {
  if (!sections.has(office.name)) sections.set(office.name, clone("office"));
  const section = sections.get(office.name);
  const part = (selector) => section.querySelector(selector);
  const today = [...people.values()].filter((each) => each.office === office.name).sort((a, b) => byName(a.name, b.name));
  const items = (here) => today.filter((each) => each.here === here).map((each) => (each.item ??= itemFor(each, office)));
  const [here, earlier] = [items(true), items(false)];
  part("h2").textContent = office.name;
  part(".count b").textContent = here.length + office.others_here;
  arrange(part(".here"), here);
  arrange(part(".earlier"), earlier);
  part("h3").hidden = earlier.length === 0;
  part(".nobody").hidden = today.length + office.others_here + office.others_earlier + office.warnings.length > 0;
  if (part(".warnings").textContent !== office.warnings.join("")) {
    part(".warnings").replaceChildren(
      ...office.warnings.map((text) => Object.assign(document.createElement("p"), { className: "warning", textContent: text })),
    );
  }

  const addresses = [...new Set(today.map((each) => each.email).filter(Boolean))];
  part(".mail").href = "mailto:" + addresses.map((each) => encodeURIComponent(each).replace("%40", "@")).join(",");
  part(".mail").textContent = `Mail the ${counted(addresses.length, "person", "people")} in today`;
  part(".mail").hidden = addresses.length === 0;
  // Mail programs cut long links short. Browsers lend the clipboard only to loopback and HTTPS pages.
  part(".copy").hidden = addresses.length === 0 || !navigator.clipboard;
  part(".copy").onclick = () => navigator.clipboard.writeText(addresses.join(", "));

  const unmailed = addresses.length > 0 ? today.filter((each) => !each.email).length : 0;
  part(".others").textContent = [
    office.others_here > 0 && `${counted(office.others_here, "other is", "others are")} here.`,
    office.others_earlier > 0 && `${counted(office.others_earlier, "other was", "others were")} in earlier.`,
    unmailed > 0 && `${counted(unmailed, "person has", "people have")} no mail address.`,
  ].filter(Boolean).join(" ");
  return section;
}

function drawClocks() {
  const now = Date.now() / 1000;
  for (const office of board?.offices ?? []) {
    sections.get(office.name).querySelector(".clock").textContent = `${day(now, office)}, ${hour(now, office)}`;
  }
}

function take(answer) {
  if (answer.sequence === board?.sequence && !answer.full) return;
  if (answer.full) people.clear();
  for (const person of answer.people) people.set(person.key, person);
  board = answer;
  document.title = document.getElementById("title").textContent = board.title;
  arrange(document.getElementById("offices"), board.offices.map(drawOffice));
  drawClocks();
}

function showLink(trouble) {
  document.body.className = trouble ? "stale" : "live";
  const age = lastAnswer ? ` Last updated ${lastAnswer.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}.` : "";
  document.getElementById("link").textContent = trouble ? `Out of date: ${trouble}${age}` : "Live";
}

async function follow() {
  // After a failure the first answer comes at once, so that the page need not wait to say that it is live again.
  for (let isCurrent = false; ; ) {
    try {
      const response = await fetch("api/board" + (isCurrent ? `?after=${board.sequence}` : ""), {
        headers: token ? { Authorization: `Bearer ${token}` } : {},
        // The board pings after 30 s.
        signal: AbortSignal.timeout(40000),
      });
      if (!response.ok) throw new RangeError(await response.text());
      take(await response.json());
      [isCurrent, lastAnswer] = [true, new Date()];
      showLink(null);
    } catch (error) {
      isCurrent = false;
      showLink(error instanceof RangeError ? error.message : "the board does not answer.");
      await new Promise((resolve) => setTimeout(resolve, 1000 + 2000 * Math.random()));
    }
  }
}

setInterval(drawClocks, 5000);
follow();
