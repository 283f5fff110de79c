# Counts the words of a text without regard to case, and prints a checksum.
{
  n = split($0, words, /[^A-Za-z]+/)
  for (i = 1; i <= n; i++) count[tolower(words[i])]++
  if ($1 == "func") functions++
  second += length($2)
}
END {
  for (word in count) letters += count[word] * length(word)
  print letters, functions, second
}
