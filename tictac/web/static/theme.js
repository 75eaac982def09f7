// Light or dark. It is not a module, so that it runs before the first paint.
{
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = null;
  const usual = () => (system.matches ? "dark" : "light");
  const apply = () => (document.documentElement.dataset.theme = chosen ?? usual());
  const store = (use) => {
    try {
      use(localStorage);
    } catch {
      // With storage forbidden, the choice lasts as long as the page.
    }
  };

  store((storage) => (chosen = storage.getItem("tictac.theme")));
  apply();
  system.addEventListener("change", apply);
  addEventListener("click", (event) => {
    if (!event.target.closest("#theme")) return;
    const other = (chosen ?? usual()) === "dark" ? "light" : "dark";
    chosen = other === usual() ? null : other;
    store((it) => (chosen ? it.setItem("tictac.theme", chosen) : it.removeItem("tictac.theme")));
    apply();
  });
}
