/**
 * WeChat's navigation on a browser's history. The address after the # names the page, so Back and
 * reload work. Only one page lives at a time: going back loads the earlier one afresh.
 */

const HOME = '/pages/home/home';
const INVITED = { code: '/pages/signin/signin', class: '/pages/join/join' };

/** `mount(path)` gives {page, remove}, or null if there is no such page. */
export function createRouter(mount) {
  const back = /** @type {HTMLElement} */ (document.getElementById('back'));
  /** @type {{page: any, remove: () => void} | null} */
  let current = null;
  const depth = () => history.state?.depth ?? 0;

  function show() {
    // A person's code leaves the address bar and the history before anything else happens.
    const invitation = /^#(code|class)=([\w-]+)/.exec(location.hash);
    const [path, search = ''] = invitation
      ? [INVITED[invitation[1]], `code=${invitation[2]}`]
      : location.hash.slice(1).split('?');
    if (invitation?.[1] === 'code') history.replaceState(history.state, '', `#${path}`);
    current?.page.onUnload?.();
    current?.remove();
    const shown = (current = mount(path) ?? mount(HOME));
    back.hidden = depth() === 0;
    window.scrollTo(0, history.state?.scroll ?? 0);
    // As in WeChat, the values stay encoded.
    shown.page.onLoad?.(Object.fromEntries(search.split('&').map((pair) => pair.split('='))));
    shown.page.onShow?.();
  }

  /** As in WeChat, the page that asks to leave runs on to the end of its handler first. */
  function go(change, url, newDepth) {
    history.replaceState({ depth: depth(), scroll: window.scrollY }, '');
    history[change]({ depth: newDepth }, '', `#${url}`);
    queueMicrotask(show);
  }

  const navigation = {
    navigateTo: ({ url }) => go('pushState', url, depth() + 1),
    redirectTo: ({ url }) => go('replaceState', url, depth()),
    reLaunch: ({ url }) => go('replaceState', url, 0),
    navigateBack: () => (depth() ? history.back() : go('replaceState', HOME, 0)),
  };

  function start(app) {
    back.addEventListener('click', navigation.navigateBack);
    window.addEventListener('popstate', show);
    window.addEventListener('pagehide', () => current?.page.onHide?.());
    document.addEventListener('visibilitychange', () => {
      for (const each of [app, current?.page]) each?.[document.hidden ? 'onHide' : 'onShow']?.();
    });
    app.onShow?.();
    show();
  }

  return { navigation, start };
}
