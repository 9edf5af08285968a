function A = halveSmooth(A, levels)
% Smooth and halve a column or an image several times, repeating the border.
  taps = [1; 2; 1] / 4;
  for pass = 1:levels
    if size(A, 1) > 1
      A = conv2(A([1, 1:end, end], :), taps, 'valid');
      A = A(1:2:end, :);
    end
    if size(A, 2) > 1
      A = conv2(A(:, [1, 1:end, end]), taps', 'valid');
      A = A(:, 1:2:end);
    end
  end
end
