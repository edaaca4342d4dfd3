// Prints what each named action returns or resolves to, or the error that it ends with.
module.exports = async (actions) => {
    for (const [name, action] of Object.entries(actions)) {
        try {
            console.log(name, await action());
        } catch (error) {
            console.log(name, "threw", error.name, error.code);
        }
    }
};
