export { launchBrowser } from '../../pkg-config/browsers.mjs';
export { serve } from '../../pkg-config/serve.mjs';
