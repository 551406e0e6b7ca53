// The list of providers beside a model's form.
document.querySelector(".providers").addEventListener("click", ({ target }) => {
  const provider = target.closest("[data-base-url]");
  if (!provider) return;
  const field = document.querySelector("#base_url");
  field.value = provider.dataset.baseUrl;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  field.focus();
});
