// Ways to build a dictionary, most of which show it to an inline cache after every key.

globalThis.builders = {
    byKey(count) {
        const dictionary = {};
        for (let i = 0; i < count; i++) {
            dictionary[`key${i}`] = i;
        }
        return dictionary;
    },
    readingByName(count) {
        const dictionary = { size: 0 };
        while (dictionary.size < count) {
            dictionary[`key${dictionary.size++}`] = dictionary.absent;
        }
        return dictionary;
    },
    callingMethods(count) {
        const dictionary = {};
        for (let i = 0; i < count; i++) {
            dictionary[`key${i}`] = dictionary.valueOf() === dictionary;
        }
        return dictionary;
    },
    asPrototype(count) {
        const dictionary = { inherited: 1 };
        const heir = Object.create(dictionary);
        for (let i = 0; i < count; i++) {
            dictionary[`key${i}`] = heir.inherited;
        }
        return dictionary;
    },
};
