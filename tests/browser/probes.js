// What page_test.c asks of a rendered page. None of it uses the page's own script.
window.probe = (() => {
  const every = selector => [...document.querySelectorAll(selector)];
  const seen = selector => every(selector).filter(element => element.checkVisibility());
  const channels = colour => { const [r, g, b, a = 1] = colour.match(/[\d.]+/g).map(Number); return [r, g, b, a]; };
  const over = (top, below) => below.map((channel, i) => top[i] * top[3] + channel * (1 - top[3]));
  const backgroundOf = element => element ?
      over(channels(getComputedStyle(element).backgroundColor), backgroundOf(element.parentElement)) :
      [255, 255, 255];

  // As WCAG 2 defines them.
  const linear = channel => (channel /= 255) <= 0.04045 ? channel / 12.92 : ((channel + 0.055) / 1.055) ** 2.4;
  const luminance = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
  function contrast(element, pseudo) {
    const ink = channels(getComputedStyle(element, pseudo).color), paper = backgroundOf(element);
    for (let outer = element; outer; outer = outer.parentElement) ink[3] *= getComputedStyle(outer).opacity;
    const [dark, light] = [over(ink, paper), paper].map(luminance).sort((a, b) => a - b);
    return (light + 0.05) / (dark + 0.05);
  }

  const hasText = element => [...element.childNodes].some(node => node.nodeType === 3 && node.data.trim());
  const name = element => `${element.tagName}.${element.className} "${element.textContent.slice(0, 20)}"`;
  const texts = () => seen('body *').filter(hasText);

  return {
    families: () => seen('details').map(finding => finding.dataset.family),
    groups: () => seen('section').map(section => section.querySelector('h2').innerText + ': ' +
        [...section.querySelectorAll('details')].map(finding => finding.dataset.family)).join('\n'),
    count: selector => seen(selector).length,
    text: selector => seen(selector).map(element => element.innerText).join('\n'),
    filters: () => every('input, select').map(control => control.value).filter(Boolean),
    choose(name, value) {
      const select = document.querySelector(`select[name=${name}]`);
      select.value = value;
      select.dispatchEvent(new Event('change', {bubbles: true}));
    },
    isInWindow(selector) {
      const {top} = document.querySelector(selector).getBoundingClientRect();
      return top >= 0 && top < innerHeight;
    },
    openAll() {
      for (const finding of every('details')) finding.open = true;
      return new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    },
    isDark: () => luminance(backgroundOf(document.body)) < 0.1,
    tooFaint: () => [...texts().filter(element => contrast(element) < 4.5),
                     ...seen('input').filter(input => contrast(input, '::placeholder') < 4.5)].map(name),
    // Text that lies past the window's edge, or that a box around it cuts off at the side.
    cutOff: () => [...texts().filter(element => element.getBoundingClientRect().right > innerWidth),
                   ...seen('html, dd, pre').filter(box => box.scrollWidth > box.clientWidth)].map(name),
  };
})();
