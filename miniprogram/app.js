import { flush } from './lib/outbox.js';

App({
  onShow() {
    flush();
  },
});
