// Runs in the framed report. It tells the page where the reader is, and goes back there in the next report.
(() => {
  const tell = () => {
    const passed = [...document.querySelectorAll("section[id]")].filter((each) => each.getBoundingClientRect().top <= 0);
    const section = passed.at(-1);
    parent.postMessage({ section: section?.id, into: -(section?.getBoundingClientRect().top ?? -scrollY), top: scrollY }, "*");
  };
  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return;
    const section = data.section && document.getElementById(data.section);
    scrollTo(0, section ? scrollY + section.getBoundingClientRect().top + data.into : data.top);
    addEventListener("scroll", tell, { passive: true });
  });
})();
