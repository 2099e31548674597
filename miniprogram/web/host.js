/** Runs the mini-program in a browser, on glass-easel, the framework that WeChat itself uses. */

import { CurrentWindowBackendContext } from 'glass-easel';
import { MiniProgramEnv } from 'glass-easel-miniprogram-adapter';

import { createRouter } from './router.js';
import { wx } from './wx.js';

/** `loadApp` and each of `pages` run a source file; `templates` are the compiled WXML files. */
export function run(loadApp, pages, templates) {
  const env = new MiniProgramEnv();
  const space = env.createCodeSpace('', true);
  const backend = env.associateBackend(new CurrentWindowBackendContext());

  const router = createRouter((path) => {
    if (!Object.hasOwn(pages, path.slice(1))) return null;
    const root = backend.createRoot('fitmotion-page', space, path.slice(1));
    const main = document.querySelector('main');
    root.attach(main, main.appendChild(document.createElement('div')));
    return {
      page: root.get(),
      remove() {
        root.release();
        main.replaceChildren();
      },
    };
  });

  let app;
  Object.assign(window, { wx: { ...wx, ...router.navigation }, App: (given) => (app = given) });
  loadApp();
  for (const [path, load] of Object.entries(pages)) {
    space.addComponentStaticConfig(path, { usingComponents: {} });
    space.addCompiledTemplate(path, {
      groupList: templates,
      content: templates[path],
      fallbackListenerOnNativeNode: true,
    });
    space.globalComponentEnv(window, path, load);
  }

  forward('click', 'tap');
  forward('input', 'input');
  forward('change', 'blur');
  forward('keydown', 'confirm', ({ key, target }) => key === 'Enter' && target.tagName === 'INPUT');
  document.documentElement.lang = navigator.language;
  router.start(app);
}

/** Give templates a browser's event under WeChat's name. Keyboards make clicks, so they work too. */
function forward(browserName, name, applies = () => true) {
  document.addEventListener(browserName, (event) => {
    const element = event.composedPath().find((node) => node.__wxElement)?.__wxElement;
    if (applies(event)) element?.triggerEvent(name, { value: event.target.value }, { bubbles: true });
  });
}
