const REFRESH_MS = 1500;
const main = document.querySelector('main');

const parsed = async (response) => new DOMParser().parseFromString(await response.text(), 'text/html');

for (const time of document.querySelectorAll('time[data-unix]')) {
  const style = { dateStyle: 'medium', timeStyle: 'short' };
  time.textContent = new Date(1000 * time.dataset.unix).toLocaleString(undefined, style);
}

// Forms are sent from here so that a refusal shows beside them, with all that was typed still there.
document.addEventListener('submit', async (event) => {
  const { target: form, submitter: button } = event;
  if (form.matches('.whole-page')) return;
  event.preventDefault();
  if (form.dataset.ask && !confirm(form.dataset.ask)) return;
  button.disabled = true;
  form.querySelector('.fault')?.remove();
  let fault = main.dataset.offline;
  try {
    const response = await fetch(form.action, { method: 'POST', body: new FormData(form) });
    if (response.ok) return location.assign(response.url);
    fault = (await parsed(response)).querySelector('.fault')?.textContent ?? `${response.status}`;
  } catch {}
  button.disabled = false;
  form.append(Object.assign(document.createElement('p'), { className: 'fault', role: 'alert', textContent: fault }));
});

async function refreshBoard() {
  const board = document.getElementById('board');
  const fresh = await fetch(location.href).then(parsed).then((page) => page.getElementById('board'), () => null);
  // A board that has lost the server must not pass for a live one.
  if (fresh) board.replaceWith(fresh);
  else board.classList.add('stale');
  setTimeout(refreshBoard, REFRESH_MS);
}

if (document.getElementById('board')) setTimeout(refreshBoard, REFRESH_MS);

for (const player of document.querySelectorAll('.player')) {
  const stage = player.previousElementSibling;
  player.querySelector('button').onclick = () => (stage.animationsPaused() ? stage.unpauseAnimations() : stage.pauseAnimations());
  player.querySelector('input').oninput = ({ target }) => {
    stage.pauseAnimations();
    stage.setCurrentTime(target.value * stage.dataset.seconds);
  };
}
