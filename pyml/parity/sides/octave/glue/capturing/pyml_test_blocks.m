function pyml_test_blocks(file)
  % Run all the %!test blocks of a file. Octave goes on past one that fails only if asked to count.
  [passed, total] = test(file, 'quiet');
  if passed < total
    error('%d of its %d tests failed', total - passed, total);
  end
end
