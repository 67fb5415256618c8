export { launchBrowser, launchBrowser as launchChromium } from '../../pkg-config/browsers.mjs';
export { serve } from '../../pkg-config/serve.mjs';
