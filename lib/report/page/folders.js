// The tracked files as a tree.

import { report } from "./data.js";

/** @import {IndexedFile} from "./data.js" */

/** @param {string} path */
export const folderOf = (path) => path.slice(0, path.replace(/\/$/, "").lastIndexOf("/") + 1);

/** @param {string} folder Empty, or with its final slash. */
export const filesUnder = (folder) => report.paths.files.filter(([path]) => path.startsWith(folder));

const symlinks = new Map(report.paths.links);

/**
 * A typed path as the repository spells it, without a final slash.
 * @param {string} typed
 * @param {Map<string, string>} links Those to follow.
 */
export function canonicalPath(typed, links = symlinks) {
  let path = "";
  for (const name of typed.split("/").filter((part) => part !== "" && part !== ".")) {
    path = name === ".." ? folderOf(path).slice(0, -1) : `${path}${path && "/"}${name}`;
    path = links.get(path) ?? path;
  }
  return path;
}

/**
 * Names the chosen files briefly: a folder stands for its files when all of them are chosen.
 * @param {(file: IndexedFile) => boolean} isChosen
 */
export function briefNames(isChosen) {
  const foldersOf = (/** @type {string} */ path) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
  const mixed = new Set(report.paths.files.filter((file) => !isChosen(file)).flatMap(([path]) => foldersOf(path)));
  const chosen = report.paths.files.filter(isChosen);
  return [...new Set(chosen.map(([path]) => foldersOf(path).find((folder) => !mixed.has(folder)) ?? path))];
}
