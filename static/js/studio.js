// The upload form: stop a choice that the server would refuse unread, and show that a long upload is under way.

const files = document.querySelector("input[data-most]");
if (files) {
  const { form } = files;
  const sending = form.querySelector(".sending");
  const show = (busy) => {
    sending.hidden = !busy;
    form.querySelector("button").disabled = busy;
  };
  files.addEventListener("change", () => {
    const tooMany = files.files.length > Number(files.dataset.most);
    files.setCustomValidity(tooMany ? form.querySelector("[data-too-many]").textContent : "");
    files.reportValidity();
  });
  form.addEventListener("submit", () => show(true));
  addEventListener("pageshow", () => show(false));
}
