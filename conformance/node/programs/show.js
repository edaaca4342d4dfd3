// Prints what each action returns, or the error that it throws.
module.exports = (...actions) => {
    for (const action of actions) {
        try {
            console.log(action());
        } catch (error) {
            console.log("threw", error.name, error.code, error.message);
        }
    }
};
