/** Where the mini-program finds your server. To publish, make it your HTTPS domain. */
export const SERVER = 'http://127.0.0.1:8000';
