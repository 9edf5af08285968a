function [ok, longest] = soundElement(P, worst)
% Whether a tetrahedron with corners in the rows of P is well shaped and not inside out.
  J = P(2:4, :) - repmat(P(1, :), 3, 1);
  G = J * J';
  longest = sqrt(max(diag(G)));
  lam = eig(G);
  ok = false;
  if min(lam) * worst > max(lam) + 1e-6
    ok = det(J) > 0;
  end
end
