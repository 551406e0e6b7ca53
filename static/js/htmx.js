// Makes htmx requests survive an expired sign-in, and fail visibly without touching the page.
import { showFirstProblem } from "./forms.js";
import { failureText, isRefusedForm, request } from "./request.js";
import { hideFailure, showFailure } from "./toast.js";

let failedSource;

async function fail(ctx) {
  const { sourceElement: source, sourceEvent: event, response } = ctx;
  const retry = () => window.htmx.ajax(ctx.request.method, ctx.request.action, { source, event });
  const mayPass = !response || response.status >= 500 || [401, 429].includes(response.status);
  failedSource = source;
  showFailure(await failureText(response?.raw, ctx.text), mayPass ? retry : undefined);
}

document.addEventListener("htmx:config:request", ({ detail }) => {
  detail.ctx.fetch = request;
});

document.addEventListener("htmx:after:request", (event) => {
  const { ctx } = event.detail;
  if (ctx.response.status >= 400 && !isRefusedForm(ctx.response)) {
    event.preventDefault();
    fail(ctx);
  } else if (ctx.sourceElement === failedSource) {
    hideFailure();
  }
});

// After a form is sent and refused, its first problem may be out of view.
document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if ([409, 422].includes(ctx.response?.status) && ctx.sourceEvent?.type === "submit") showFirstProblem();
});

document.addEventListener("htmx:error", ({ detail }) => {
  if (detail.ctx && detail.ctx.text === undefined) fail({ ...detail.ctx, response: undefined });
});
