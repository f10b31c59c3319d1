// Runs in the framed report. It tells the page where the reader is, and the next report gets that as its window's name.
addEventListener("load", () => {
  const topOf = (section) => section.getBoundingClientRect().top;
  const place = JSON.parse(window.name || "{}");
  const same = place.section && document.getElementById(place.section);
  scrollTo(0, same ? scrollY + topOf(same) + place.into : (place.top ?? 0));
  addEventListener("scroll", () => {
    const section = [...document.querySelectorAll("section[id]")].findLast((each) => topOf(each) <= 0);
    parent.postMessage({ section: section?.id, into: section && -topOf(section), top: scrollY }, "*");
  });
});
