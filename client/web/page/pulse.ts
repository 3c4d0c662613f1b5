// A worker that keeps a hidden tab's match going. A hidden page gets no frames, and its own timers are slowed.
setInterval(() => {
  postMessage(null);
}, 50);
