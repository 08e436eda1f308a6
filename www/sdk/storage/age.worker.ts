// scrypt takes a second or more and 256 MB, so it has a thread of its own that is ended afterwards.

import { Decrypter, Encrypter } from "age-encryption";
import { expose } from "comlink";

/** The base-2 logarithm of scrypt's cost, as the `age` tool sets it. */
const WORK_FACTOR = 18;

const age = {
  async encrypt(plain: Blob, passphrase: string) {
    const encrypter = new Encrypter();
    encrypter.setPassphrase(passphrase);
    encrypter.setScryptWorkFactor(WORK_FACTOR);
    return encrypter.encrypt(new Uint8Array(await plain.arrayBuffer()));
  },
  async decrypt(file: Blob, passphrase: string) {
    const decrypter = new Decrypter();
    decrypter.addPassphrase(passphrase);
    try {
      // As a stream, so that a huge file of another kind is refused from its first bytes.
      return new Uint8Array(await new Response(await decrypter.decrypt(file.stream())).arrayBuffer());
    } catch (error) {
      if (`${error}`.includes("no identity matched")) throw { code: "wrong-secret" };
      throw { code: "invalid", message: "This file is not a Palmaris export, or it is damaged. Nothing was imported." };
    }
  },
};

export type Age = typeof age;

expose(age);
