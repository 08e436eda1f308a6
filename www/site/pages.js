/** The site's pages, in the order of the navigation. The build and the tests of all pages read this list. */
export const PAGES = [
  // Each file starts as index.html does, with the two marks that layout.js fills in.
  { file: "index.html", label: "Try it" },
  { file: "learn.html", label: "Learn" },
  { file: "lab.html", label: "Lab" },
  { file: "thermal.html", label: "Thermal" },
];
