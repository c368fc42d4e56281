// The style sheet and the script of report.html.
#pragma once

#include <string_view>

namespace torfly {

inline constexpr std::string_view report_style = R"(
body { font: 15px/1.45 system-ui, sans-serif; margin: 2em; color: #222; background: #fff; }
h1, li, figcaption { overflow-wrap: anywhere; }
h2 { margin-top: 1.6em; border-bottom: 1px solid #ccc; }
h3 { margin-bottom: 0; font-size: 1em; }
ul { margin: .3em 0; }
nav a { margin-right: 1em; color: #1b608e; }
figure { display: inline-block; max-width: 100%; margin: 0 1.5em 1.5em 0; vertical-align: top; }
figcaption { color: #666; font-size: 13px; text-align: center; }
svg { max-width: 100%; height: auto; }
pre { background: #f4f4f4; padding: 1em; overflow: auto; }
summary { cursor: pointer; }
.rows { max-height: 80vh; margin: .6em 0; overflow: auto; }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: .2em .7em; text-align: left; border-bottom: 1px solid #ddd; white-space: nowrap; }
th { position: sticky; top: 0; background: #eee; cursor: pointer; }
th[aria-sort=ascending]::after { content: ' ▲'; }
th[aria-sort=descending]::after { content: ' ▼'; }
)";

/// The page has the first rows as a table, and the others as JSON. All of them are sorted and filtered.
inline constexpr std::string_view report_script = R"(
'use strict';
const table = document.getElementById('results');
const body = table.tBodies[0];
const filter = document.getElementById('filter');
const more = document.getElementById('more');
const page = body.rows.length;
const rows = Array.from(body.rows, row => Array.from(row.cells, cell => cell.textContent))
  .concat(JSON.parse(document.getElementById('other-rows').textContent));
const collator = new Intl.Collator('en', {numeric: true});
let limit = page;

function show() {
  const words = filter.value.toLowerCase().split(' ').filter(Boolean);
  const found = rows.filter(row => words.every(word => row.some(cell => cell.toLowerCase().includes(word))));
  body.replaceChildren(...found.slice(0, limit).map(cells => {
    const row = document.createElement('tr');
    for (const cell of cells) row.insertCell().textContent = cell;
    return row;
  }));
  more.hidden = found.length <= limit;
  document.getElementById('shown').textContent = `${body.rows.length} of ${found.length} rows`;
}

// Numbers come before words, and blanks are last either way.
function compare(a, b, sign) {
  if (!a || !b) return !a - !b;
  const [x, y] = [Number(a), Number(b)];
  return sign * (isNaN(x) && isNaN(y) ? collator.compare(a, b) : isNaN(x) - isNaN(y) || x - y);
}

const headings = Array.from(table.tHead.rows[0].cells);
headings.forEach((heading, column) => {
  heading.tabIndex = 0;
  heading.onkeydown = event => { if (event.key === 'Enter') heading.click(); };
  heading.onclick = () => {
    const sign = heading.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
    for (const other of headings) other.removeAttribute('aria-sort');
    heading.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
    rows.sort((a, b) => compare(a[column], b[column], sign));
    show();
  };
});
filter.oninput = show;
more.onclick = () => { limit += page; show(); };
more.hidden = rows.length <= page;
)";

}  // namespace torfly
