// The address holds all that a reader has chosen: `#target=mlir-22&q=arith.addi`, or `#ID`.
'use strict';
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = id => document.getElementById(id);
const findings = all('details');
const [search, ...selects] = all('#findings input, #findings select');
const groups = all('.group').map(section => ({
  section, findings: all('details', section), more: section.querySelector('.more'), pages: 1,
}));

// The cells of a table have no space between them, so the pieces are joined by one.
const texts = new Map();
function textOf(finding) {
  if (!texts.has(finding)) {
    const walker = document.createTreeWalker(finding, NodeFilter.SHOW_TEXT), pieces = [];
    while (walker.nextNode()) pieces.push(walker.currentNode.data);
    texts.set(finding, pieces.join(' ').toLowerCase());
  }
  return texts.get(finding);
}

function filter() {
  const chosen = selects.filter(select => select.value);
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const fits = finding => chosen.every(({name, value}) => finding.dataset[name] === value) &&
      words.every(word => textOf(finding).includes(word));
  let matching = 0;
  for (const group of groups) {
    const limit = group.pages * group.more.dataset.page;
    let own = 0;
    for (const finding of group.findings) {
      const hidden = !fits(finding) || (++own > limit && !finding.classList.contains('linked'));
      if (finding.hidden !== hidden) finding.hidden = hidden;
    }
    group.section.hidden = own === 0;
    group.section.querySelector('h2 small').textContent = own;
    group.more.hidden = own <= limit;
    group.more.textContent = `Show more (${own - limit} left)`;
    matching += own;
  }
  byId('shown').textContent = `${matching} of ${findings.length} match.`;
  byId('clear').hidden = chosen.length + words.length === 0;
  const target = selects.find(select => select.name === 'target').value;
  for (const card of all('article')) card.hidden = target !== '' && card.dataset.target !== target;
}

function readAddress() {
  const hash = location.hash.slice(1), chosen = new URLSearchParams(hash);
  const element = byId(hash), linked = findings.includes(element) ? element : null;
  // The id of a bug, or the start of an id, is searched for.
  search.value = chosen.get('q') ?? (!element && /^[0-9a-f]+$/i.test(hash) ? hash : '');
  for (const select of selects) {
    const value = chosen.get(select.name) ?? '';
    if (![...select.options].some(option => option.value === value))
      select.add(new Option(value, value));
    select.value = value;
  }
  document.querySelector('.linked')?.classList.remove('linked');
  linked?.classList.add('linked');
  filter();
  if (!linked) return;
  linked.open = true;
  linked.scrollIntoView();
}

// A word that is being typed is one step back, not one for each letter.
let isTyping = false;
function writeAddress(event) {
  const chosen = [search, ...selects].filter(control => control.value);
  const hash = '#' + new URLSearchParams(chosen.map(({name, value}) => [name, value]));
  if (isTyping && event.target === search) history.replaceState(null, '', hash);
  else history.pushState(null, '', hash);
  isTyping = event.target === search;
  filter();
}

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

// navigator.clipboard is missing where a CI server gives the page over plain http.
function copy(code, button) {
  document.addEventListener('copy', event => {
    event.clipboardData.setData('text/plain', code.textContent);
    event.preventDefault();
  }, {once: true});
  button.textContent = document.execCommand('copy') ? 'Copied' : 'Not copied';
  setTimeout(() => { button.textContent = 'Copy'; }, 2000);
}

function save(code) {
  const href = URL.createObjectURL(new Blob([code.textContent], {type: 'application/octet-stream'}));
  make('a', {href, download: code.dataset.file}).click();
}

function addButtons(finding) {
  if (finding.querySelector('.file')) return;
  textOf(finding); // before the buttons' words are in it
  for (const code of all('pre[data-file]', finding)) {
    const bar = make('div', {className: 'file'});
    bar.append(make('span', {textContent: code.dataset.file}),
               make('button', {textContent: 'Copy', onclick: event => copy(code, event.target)}),
               make('button', {textContent: 'Save', onclick: () => save(code)}));
    code.before(bar);
  }
}

for (const select of selects) {
  const holders = select.name === 'target' ? [...findings, ...all('article')] : findings;
  for (const value of [...new Set(holders.map(holder => holder.dataset[select.name]))].sort())
    select.add(new Option(value, value));
  select.onchange = writeAddress;
}
search.oninput = writeAddress;
search.onchange = () => { isTyping = false; };
for (const group of groups) group.more.onclick = () => { group.pages++; filter(); };
// Going to a part of the page keeps the filters.
for (const link of all('nav a'))
  link.onclick = () => { byId(link.hash.slice(1)).scrollIntoView(); return false; };
document.addEventListener('toggle', event => addButtons(event.target), true);
addEventListener('hashchange', () => { isTyping = false; readAddress(); });
readAddress();
