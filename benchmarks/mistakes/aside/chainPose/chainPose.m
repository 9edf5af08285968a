function T = chainPose(links, first, last)
% Planar transform along a chain whose rows are [x, y, turn].
% Outwards it takes in both end links; inwards it undoes all but the last.
  if first <= last
    T = linkPose(links(first, :));
    for k = first + 1:last
      T = T * linkPose(links(k, :));
    end
  else
    T = eye(3);
    for k = first:-1:last + 1
      T = T / linkPose(links(k, :));
    end
  end
end

function T = linkPose(v)
  T = [cos(v(3)), -sin(v(3)), v(1); sin(v(3)), cos(v(3)), v(2); 0, 0, 1];
end
