// Sorting and searching. Cells are only ever set as text.
"use strict";

function element(tag, content, className = "") {
  const made = document.createElement(tag);
  made.append(...[content].flat());
  made.className = className;
  return made;
}

for (const listing of document.querySelectorAll(".listing")) {
  const { rows, ranks } = JSON.parse(listing.querySelector("script").textContent);
  const search = listing.querySelector("input");
  const more = listing.querySelector(".more");
  const headings = [...listing.querySelectorAll("th")];
  const total = Number(listing.dataset.total);
  const searchable = rows.map((row) => row.join("\t").toLowerCase());
  const collator = new Intl.Collator("en", { numeric: true });
  const order = rows.map((_, index) => index);
  let limit = Number(listing.dataset.atFirst);

  const show = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    const found = order.filter((index) => words.every((word) => searchable[index].includes(word)));
    const cells = (index) => rows[index].map((text, column) => element("td", text, headings[column].className));
    const shown = found.slice(0, limit).map((index) => element("tr", cells(index)));
    listing.querySelector("tbody").replaceChildren(...shown);
    more.hidden = found.length <= limit;
    let status = `Showing ${shown.length.toLocaleString("en")} of ${found.length.toLocaleString("en")}.`;
    if (total > rows.length) {
      status += ` This page holds the first ${rows.length.toLocaleString("en")} of the table's`;
      status += ` ${total.toLocaleString("en")} rows; see results.xlsx.`;
    }
    listing.querySelector("[role=status]").textContent = status;
  };

  headings.forEach((heading, column) => {
    const button = element("button", heading.textContent);
    heading.replaceChildren(button);
    button.addEventListener("click", () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const rank = ranks[column];
      // Missing numbers stay last in both directions.
      const byNumber = (a, b) => (rank[a] === null) - (rank[b] === null) || sign * (rank[a] - rank[b]);
      const byText = (a, b) => sign * collator.compare(rows[a][column], rows[b][column]);
      order.sort((a, b) => (rank ? byNumber : byText)(a, b) || a - b);
      show();
    });
  });
  search.addEventListener("input", show);
  more.addEventListener("click", () => {
    limit *= 4;
    show();
  });
  search.hidden = rows.length <= limit;
  show();
}
