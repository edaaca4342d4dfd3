// The bug of faulty-engine.sh, loaded before the program.
{
  const imul = Math.imul;
  Math.imul = (left, right) => imul(left, right) + 1;
}
