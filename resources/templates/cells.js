// The sortable score table. The DOM holds one page of rows, so rendering cost is independent of the
// study's size. Columns are dictionary-encoded: `codes[row]` indexes `values`, or is -1 if missing.
const PAGE_SIZE = 25;
const getElement = (id) => document.getElementById(id);
const appendElement = (parent, tag, properties) =>
  parent.appendChild(Object.assign(document.createElement(tag), properties));
const columns = JSON.parse(getElement("cell-data").textContent);
const sortedRows = Array.from(columns[0].codes.keys());
const selectedCodes = new Map();
let filteredRows = sortedRows;
let pageStart = 0;

function renderPage() {
  const body = document.createElement("tbody");
  for (const row of filteredRows.slice(pageStart, pageStart + PAGE_SIZE)) {
    const rowElement = body.insertRow();
    for (const { values, codes, isNumeric } of columns) {
      const textContent = values[codes[row]] ?? (isNumeric ? "–" : "");
      appendElement(rowElement, "td", { textContent, className: isNumeric ? "numeric" : "" });
    }
  }
  getElement("cells").tBodies[0].replaceWith(body);
  const pageEnd = Math.min(pageStart + PAGE_SIZE, filteredRows.length);
  getElement("page-range").value = `${Math.min(pageStart + 1, pageEnd)}–${pageEnd} of ${filteredRows.length}`;
  getElement("previous").disabled = pageStart === 0;
  getElement("next").disabled = pageEnd === filteredRows.length;
}

// Return a row predicate: `keyword` must be a prefix of a word in the row, or equal a numeric value.
// So "df" does not match CF-IDF or TF-DF, and "200" does not match 2000.
function createKeywordPredicate(keyword) {
  const isMatch = columns.map(({ values, isNumeric }) =>
    values.map((value) => (isNumeric ? value === keyword : ` ${value.toLowerCase()}`.includes(` ${keyword}`))),
  );
  return (row) => columns.some(({ codes }, i) => isMatch[i][codes[row]]);
}

function applyFilters() {
  const keywords = getElement("filter").value.toLowerCase().split(/\s+/).filter(Boolean);
  const predicates = keywords.map(createKeywordPredicate);
  for (const [{ codes }, code] of selectedCodes) predicates.push((row) => codes[row] === code);
  filteredRows = sortedRows.filter((row) => predicates.every((predicate) => predicate(row)));
  pageStart = 0;
  renderPage();
}

function sortRows({ codes, isNumeric }, header) {
  const previousOrder = header.getAttribute("aria-sort");
  const isDescending = previousOrder ? previousOrder === "ascending" : isNumeric;
  for (const sibling of header.parentNode.children) sibling.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", isDescending ? "descending" : "ascending");
  const sign = isDescending ? -1 : 1;
  sortedRows.sort((a, b) => (codes[a] < 0) - (codes[b] < 0) || sign * (codes[a] - codes[b]));
  applyFilters();
}

function addDropdown(column) {
  const dropdown = appendElement(getElement("column-filters"), "select", { ariaLabel: column.header });
  for (const text of [`${column.header}: any`, ...column.values]) appendElement(dropdown, "option", { text });
  dropdown.onchange = () => {
    if (dropdown.selectedIndex) selectedCodes.set(column, dropdown.selectedIndex - 1);
    else selectedCodes.delete(column);
    applyFilters();
  };
}

for (const column of columns) {
  const className = column.isNumeric ? "numeric" : "";
  const header = appendElement(getElement("cells").tHead.rows[0], "th", { className });
  appendElement(header, "button", { textContent: column.header, onclick: () => sortRows(column, header) });
  if (column.hasDropdown) addDropdown(column);
}
getElement("filter").oninput = applyFilters;
getElement("previous").onclick = () => { pageStart -= PAGE_SIZE; renderPage(); };
getElement("next").onclick = () => { pageStart += PAGE_SIZE; renderPage(); };
renderPage();
