// SPDX-License-Identifier: Apache-2.0

// How the server is doing: the progress of listing and loading, and what it cannot read.

import * as api from './api.js';
import { byId, element } from './dom.js';
import { counted, number } from './format.js';

/** @import { Status, Unreadable } from './api.js' */

const BUSY_POLL_MILLIS = 1000;
const IDLE_POLL_MILLIS = 5000;

const panel = byId('unreadable', HTMLDetailsElement);

/** @type {Status | null} */
let latest = null;
let searched = '';

/** What each part shows. Drawing it again would undo a selection, and be read aloud again. */
const drawn = { problems: '', unreadable: '' };

/**
 * Keeps the status up to date while the page is in view.
 *
 * @param {() => void} afterPoll
 */
export async function watchStatus(afterPoll) {
  for (let isFirst = true; ; isFirst = false) {
    let isBusy = false;
    if (isFirst || !document.hidden) {
      try {
        latest = await api.status();
        isBusy = show(latest);
        if (!isFirst) {
          afterPoll();
        }
      } catch (error) {
        showProblems([`${api.messageOf(error)} This page keeps trying.`]);
      }
    }
    await new Promise((resume) => setTimeout(resume, isBusy || isFirst ? BUSY_POLL_MILLIS : IDLE_POLL_MILLIS));
  }
}

/**
 * Narrows the unreadable archives to those that a search is looking for, if there are any.
 *
 * @param {string} text
 */
export function searchUnreadable(text) {
  searched = text.toLowerCase();
  if (latest) {
    showUnreadable(latest);
  }
}

/**
 * @param {Status} status
 * @returns {boolean} whether archives are being listed or loaded
 */
function show(status) {
  const { jobs, mode, storage } = status;
  byId('server', HTMLElement).textContent =
    `${counted(jobs.listed, 'job')} listed, ${number(jobs.loaded)} loaded · ${mode} · ${storage.type}`;
  showProblems(
    status.folders.filter(({ error }) => error).map(({ name, error }) => `The scan of folder ${name} failed. ${error}`),
  );
  showUnreadable(status);
  return showProgress(status);
}

/** @param {Status} status */
function showProgress({ ready, jobs, 'pending-loads': pending }) {
  const isBusy = !ready || pending > 0;
  const done = ready ? jobs.loaded : Math.min(jobs.listed + jobs.failed, jobs.discovered);
  const total = ready ? jobs.loaded + pending : jobs.discovered;
  const bar = byId('progress-bar', HTMLProgressElement);
  if (done < total) {
    bar.max = total;
    bar.value = done;
  } else {
    bar.removeAttribute('value');
  }
  byId('progress-text', HTMLElement).textContent = ready
    ? `Loading archives: ${number(done)} done, ${number(pending)} to go. Every job opens already.`
    : `Listing archives: ${number(done)} of ${number(total)} found so far.`;
  byId('progress', HTMLElement).hidden = !isBusy;
  return isBusy;
}

/** @param {string[]} problems */
function showProblems(problems) {
  if (drawn.problems !== problems.join()) {
    drawn.problems = problems.join();
    byId('problems', HTMLElement).replaceChildren(...problems.map((text) => element('p', { class: 'notice error' }, text)));
  }
}

/** @param {Status} status */
function showUnreadable({ jobs, applications, failures }) {
  const matches = searched ? failures.filter(({ id }) => id.startsWith(searched)) : [];
  const total = jobs.failed + applications.failed;
  const listed = matches.length > 0 ? matches : failures;
  const content = JSON.stringify([total, matches.length, listed]);
  if (drawn.unreadable === content) {
    return;
  }
  drawn.unreadable = content;
  let title = `${counted(total, 'archive')} cannot be read`;
  if (matches.length > 0) {
    title += `, ${number(matches.length)} with the id that you search for`;
  } else if (failures.length < total) {
    title += `; the first ${number(failures.length)} are here, and the log names all`;
  }
  panel.hidden = total === 0;
  // A letter or two match an id by chance.
  panel.open ||= matches.length > 0 && searched.length >= 6;
  panel.querySelector('summary')?.replaceChildren(title);
  panel.querySelector('ul')?.replaceChildren(...listed.map(itemOf));
}

/** @param {Unreadable} failure */
function itemOf({ archive, folder, cause }) {
  return element('li', {}, element('code', {}, archive), element('span', { class: 'muted' }, ` in ${folder}: `), cause);
}
