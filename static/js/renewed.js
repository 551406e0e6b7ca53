// The last page of a sign-in that another tab is waiting for. request.js listens there.
new BroadcastChannel("signed in").postMessage(document.querySelector("#renewed").dataset.user);
window.close();
