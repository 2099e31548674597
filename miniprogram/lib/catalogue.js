/** The exercises and routines, kept in storage so that a workout can start with no network. */

import { address, request } from './api.js';
import { language, t } from './text.js';

export const catalogue = () => wx.getStorageSync('catalogue') || { exercises: {}, routines: [] };

export async function refreshCatalogue() {
  wx.setStorageSync('catalogue', await request('GET', '/exercises'));
}

/** One exercise in the person's language, ready for a template. */
export function describe(slug, exercises = catalogue().exercises) {
  const known = Object.prototype.hasOwnProperty.call(exercises, slug) ? exercises[slug] : {};
  const { name, cues = [], mistakes = [], one_rep, figure, demonstration } = known;
  const shown = demonstration ? { [demonstration.kind]: address(`/media/${demonstration.key}`) } : {};
  return {
    slug,
    name: name ? name[language] : slug === 'new-move' ? t.teach.newMove : slug,
    initial: [...(name ? name[language] : `${slug}`)][0],
    cues: cues.map((text) => text[language]),
    mistakes: mistakes.map((text) => text[language]),
    oneRep: one_rep ? one_rep[language] : '',
    picture: figure ? address(`/exercises/${encodeURIComponent(slug)}/figure.svg`) : shown.image || '',
    photo: figure ? shown.image : '',
    video: shown.video,
    placement: known.placement || 'hand',
    timed: Boolean(known.timed),
    tempoS: known.tempo_s || 2,
  };
}

export const nameOf = (slug) => describe(slug).name;

export function allExercises() {
  const { exercises } = catalogue();
  return Object.keys(exercises).map((slug) => describe(slug, exercises));
}
